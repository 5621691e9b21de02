# Numbers that only a checksum tells from others. They have no fixed prefix to search for, which is
# slow, so the scanner tries them only where digits are dense and a word begins as one of these can:
# a new form must also pass core/inspect/regions.cpp.
version: 1
define:
  gap: '[ .+_-]'
patterns:
  - {id: card-number, kind: sensitive, check: card, description: a payment card number,
     regex: '\b[2-6](?:[0-9]{13,15}|[0-9]{3}(?:(?:{{gap}}[0-9]{4}){3}|{{gap}}[0-9]{6}{{gap}}[0-9]{4,5})|(?:{{gap}}[0-9]){14,15})\b'}
  - {id: iban, kind: sensitive, severity: medium, check: iban, description: a bank account number,
     regex: '\b[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{11}|(?:[ +-][A-Z0-9]{4}){2}[ +-][A-Z0-9]{3})'}
