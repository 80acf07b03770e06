apiVersion: example.com/v1
kind: Widget
metadata:
  name: {{ .Release.Name }}-main
spec: {size: 1}
