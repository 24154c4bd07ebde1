name: gin
language: go
policy:
  aborts: Abort AbortWithStatus AbortWithStatusJSON AbortWithError
  continues: Next
