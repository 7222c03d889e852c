archive:
  exclude: [~/clients]
  max_size: 5GB
digest:
  git: false
gate: always
cues:
  roles: [reviewer]
