name: grpc
language: go
effects:
  - row: none
    call: google.golang.org/grpc.Dial*.Error google.golang.org/grpc.Dial*.String
  - row: net:r,net:w?
    call: google.golang.org/grpc.Dial* google.golang.org/grpc.NewClient
