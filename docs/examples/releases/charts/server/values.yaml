waitFor: ""
