version: v2
lint:
  use: [STANDARD]
  except:
    - SERVICE_SUFFIX # The services are named for what they are: RevisionMatcher, Store.
