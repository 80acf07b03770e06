apiVersion: v2
name: shop
version: 1.0.0
description: Its pre-install hook runs an image of its own against a database that does not exist yet
