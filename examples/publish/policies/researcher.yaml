# May read documentation, and asks before it takes in a page that holds instructions.
version: 1
extends: [strict, docs]
inspect: {injection: ask}
