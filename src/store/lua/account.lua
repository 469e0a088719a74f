-- Sets or removes a staff account for the command line, which may do anything.
local log = prepare_shop_log(args.entry)

if args.operation == 'remove' and not read_account(args.name) then return outcome('unchanged') end
write_account(args.name, args.account)
log()
return outcome('changed')
