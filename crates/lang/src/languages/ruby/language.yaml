ruby:
  extensions: [rb]
  yields: true
  compile: ruby --disable-gems -c {main}
  run: ruby -I{program} -rgrade_seed {program}/{main}
  warm: ruby
  companions:
    - { when: [""], path: grade_seed.rb, text: "srand(ENV['GRADE_SEED'].to_i)\n" }
  readable: [/var/lib/gems]
  # Ruby's own stack has room for about 10,000 calls.
  environment: { RUBY_THREAD_VM_STACK_SIZE: "{half_memory_mb}000000", GRADE_SEED: "{seed}" }
  time: { factor: 2, extra: 1s }
  memory: { factor: 2, extra: 32MB }
  out_of_memory: [NoMemoryError, SystemStackError]
  self_test: puts "ok"
  install:
    debian: sudo apt install ruby
    fedora: sudo dnf install ruby
    arch: sudo pacman -S ruby
    alpine: sudo apk add ruby
    macos: brew install ruby
    windows: winget install RubyInstallerTeam.Ruby.3.4
