nodgate_tests(telemetry nodgate::webhooks)
