migrate: true
