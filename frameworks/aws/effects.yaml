name: aws
language: go
effects:
  - row: none
    call: github.com/aws/aws-sdk-go*.Error github.com/aws/aws-sdk-go*.String
  - row: net:r,net:w?
    call: github.com/aws/aws-sdk-go*
---
name: aws
language: python
effects:
  - row: net:r,net:w?
    call: boto3.*
