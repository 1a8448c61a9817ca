rules:
  - Ask Precedes Screen/receive:client.screen
