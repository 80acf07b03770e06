apiVersion: v2
name: shop
version: 1.0.0
description: Its hook asks for a sidecar that never ends
