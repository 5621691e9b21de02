#!/bin/sh
# Greets whoever runs it.
echo "Helo world"
