-- The approved changes to an order of the shop's own system.
return reply({ changes = call('HVALS', key('changes', digest(args.identity))) })
