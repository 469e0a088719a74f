-- Replaces or removes one service's secrets, and logs that.
local log = prepare_shop_log(args.entry)

call('HDEL', key(KEY_SECRETS), unpack(args.remove))
for name, value in pairs(args.set) do call('HSET', key(KEY_SECRETS), name, value) end
if args.answered_field then call('HDEL', key(KEY_SETUP), args.answered_field) end
-- Every turn is given this version, so each process reads the secrets again before its next answer.
call('HSET', key(KEY_SETTINGS), SETTING_VERSION, string.format('%d', stamp()))
log()
return outcome('done')
