version: 1
network: {default: allow}
ceilings:
  - name: team
    policy: |
      version: 1
      network: {default: allow, rules: [{host: ceiling.test, verdict: deny}]}
