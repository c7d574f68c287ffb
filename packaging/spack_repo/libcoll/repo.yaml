repo:
  namespace: libcoll
  api: v2.0
