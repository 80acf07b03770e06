apiVersion: v2
name: shop
version: 1.0.0
description: Its pods wait with shopctl for a migration that is a post-install hook
