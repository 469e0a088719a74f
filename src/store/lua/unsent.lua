-- Whether a reply waits to go out on a channel, among the conversations that are due soonest.
local MAX_SCANNED = 1000
for _, customer in ipairs(call('ZRANGE', key(KEY_DUE), 0, MAX_SCANNED - 1)) do
  local c = channel_of(customer) == args.channel and load(customer)
  if c and c.outbox[1] then return 'true' end
end
return 'false'
