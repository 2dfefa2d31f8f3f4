# Hosted runners that are newer than actionlint 1.7.12.
self-hosted-runner:
  labels: [ubuntu-26.04, ubuntu-26.04-arm]
