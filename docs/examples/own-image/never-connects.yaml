version: 1
tools:
  - images: acme/migrate
    local: true
