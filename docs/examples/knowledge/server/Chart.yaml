apiVersion: v2
name: shop
version: 1.0.0
description: Its server is not ready without the schema that a post-install hook sets up
