version: 1
network:
  rules: [{host: "*.blocked.test", verdict: deny}]
