-- Takes a conversation out of every key. The audit index keeps only its serial number, which now leads nowhere.
local function remove(c)
  call('DEL', key('c', c.customer), key('log', c.customer))
  call('ZREM', key('due'), c.customer)
  call('ZREM', key('flagged'), c.customer)
  call('HDEL', key('owners'), c.no)
  if c.alias then call('HDEL', key('aliases'), c.alias) end
end
