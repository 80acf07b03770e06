apiVersion: v2
name: gated
version: 1.0.0
description: Its pod waits for a Job object, which is a warning
