apiVersion: v2
name: shop
version: 1.0.0
description: Each upgrade gives its own database image a new password
