apiVersion: v2
name: shop
version: 1.0.0
description: Its pre-install hook reads a Secret that an operator makes from a regular object
