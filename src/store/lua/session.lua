-- Opens or closes a console session.
local on, log = {}, prepare_shop_log(args.entry)

function on.open() call('SET', key(KEY_SESSION, args.id), args.session, 'EX', args.seconds) end

function on.close() call('DEL', key(KEY_SESSION, args.id)) end

on[args.operation]()
log()
return outcome('done')
