AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 3.0
Metrics:
  Enabled: false
# `English` would be one more library in the program's process.
Style/SpecialGlobalVars:
  Enabled: false
