-- Sets or removes a staff account.
local on, log = {}, prepare_shop_log(args.entry)

-- Each says whether it changed anything.
function on.put()
  call('HSET', key(KEY_ACCOUNTS), args.name, args.account)
  return true
end

function on.remove() return call('HDEL', key(KEY_ACCOUNTS), args.name) == 1 end

if not on[args.operation]() then return outcome('unchanged') end
log()
return outcome('changed')
