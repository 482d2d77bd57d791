#!/usr/bin/env bash
# Zip this with run_autograder, grader.yaml, a static `grade` and any `problems` of your own.
set -euo pipefail

apt-get update
apt-get install -y g++ default-jdk-headless python3 rustc
cd /autograder/source
install -m 755 grade /usr/local/bin/grade
# Makes the answers once, into the image.
GRADE_CACHE_DIR=/autograder/cache grade cases 1337 > /dev/null
