# Save as .gitlab-ci.yml. The image needs the compilers of the solutions, and rustc for problems of your own.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

grade:
  image: rust:1
  variables:
    GIT_DEPTH: "0"
    GRADE_CACHE_DIR: $CI_PROJECT_DIR/.grade-cache
    GRADE_URL: https://github.com/OWNER/grade/releases/download/v0.1.0/grade-x86_64-linux.tar.gz
  cache:
    key: grade
    paths: [.grade-cache]
    when: always
  before_script:
    - curl -fsSL "$GRADE_URL" | tar -xz -C /usr/local/bin grade
  script:
    - |
      base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}
      # A merge request is judged by the base's problems and settings, and cannot bring answers of its own.
      if [ -n "$base" ]; then
        if [ -n "$(git ls-files .grade-cache)" ]; then rm -rf .grade-cache; fi
        rm -rf problems grader.yaml
        git ls-tree -z --name-only "$base" problems grader.yaml | xargs -0 -r git checkout "$base" --
      fi
      grade solutions/ --changed-since "${base:-$CI_COMMIT_BEFORE_SHA}" --report junit=grade.xml
  artifacts:
    when: always
    reports:
      junit: grade.xml
