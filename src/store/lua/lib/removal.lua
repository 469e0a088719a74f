-- All of a conversation's search terms, or those last used before the seq `before`.
local function drop_terms(c, before)
  local terms = call('HGETALL', key('terms', c.no))
  for at = 1, #terms, 2 do
    if not before or (tonumber(terms[at + 1]) or before) < before then
      call('ZREM', key('terms'), terms[at] .. ' ' .. c.no)
      call('HDEL', key('terms', c.no), terms[at])
    end
  end
end

-- Takes a conversation out of every key. The audit index and the lists by day keep only its serial number, which now leads nowhere.
local function remove(c)
  call('DEL', key('c', c.customer), key('log', c.customer))
  call('ZREM', key('due'), c.customer)
  for _, index in ipairs({ key('flagged'), key('paused'), key('blocked'), key('recent', channel_of(c.customer)) }) do
    call('ZREM', index, c.no)
  end
  drop_terms(c)
  call('HDEL', key('owners'), c.no)
  if c.alias then call('HDEL', key('aliases'), c.alias) end
end
