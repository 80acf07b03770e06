apiVersion: v2
name: server
version: 1.0.0
appVersion: 1.0.0
