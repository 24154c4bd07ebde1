name: trpc
language: typescript
clients:
  procedures:
    - method: GET
      on: &clients "*trpc* api useapi *apiclient client caller utils useutils"
      call: >-
        query subscribe useQuery useSuspenseQuery useInfiniteQuery useSuspenseInfiniteQuery usePrefetchQuery useSubscription
        queryOptions infiniteQueryOptions subscriptionOptions prefetch prefetchInfinite ensureData
    - {method: POST, on: *clients, call: mutate useMutation mutationOptions}
