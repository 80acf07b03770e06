apiVersion: v2
name: shop
version: 1.0.0
description: Its pre-install hook reads a ConfigMap that does not exist yet, unless migrate is false
