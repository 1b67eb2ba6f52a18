install(TARGETS driftgate)
