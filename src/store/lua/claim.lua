return claim(args.lease, args.claim)
