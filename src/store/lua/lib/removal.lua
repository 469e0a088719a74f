-- Takes a conversation out of every key. The audit index and the lists by day keep only its serial number, which now leads nowhere.
local function remove(c)
  call('DEL', key('c', c.customer), key('log', c.customer))
  call('ZREM', key('due'), c.customer)
  for _, index in ipairs({ key('flagged'), key('paused'), key('blocked'), key('recent', channel_of(c.customer)) }) do
    call('ZREM', index, c.no)
  end
  for term in string.gmatch(call('GETDEL', key('terms', c.no)) or '', '%S+') do call('ZREM', key('terms'), term .. ' ' .. c.no) end
  call('HDEL', key('owners'), c.no)
  if c.alias then call('HDEL', key('aliases'), c.alias) end
end
