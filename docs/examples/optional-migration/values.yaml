migrate: false
