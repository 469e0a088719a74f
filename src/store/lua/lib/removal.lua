-- Drops a conversation's search terms: those last used in a message whose seq `is_gone`, or else all.
local function drop_terms(c, is_gone)
  local terms = call('HGETALL', key(KEY_TERMS, c.no))
  for at = 1, #terms, 2 do
    local seq = tonumber(terms[at + 1])
    if not is_gone or seq and is_gone(seq) then
      call('ZREM', key(KEY_TERMS), terms[at] .. ' ' .. c.no)
      call('HDEL', key(KEY_TERMS, c.no), terms[at])
    end
  end
end

-- Has Redis's file rewritten within a day, to be rid of text that was just deleted.
local function schedule_rewrite() call('SET', key(KEY_REWRITE_AT), now + DAY, 'NX') end

-- Makes an order one that neither its chat nor its phone alone leads to.
local function unlink_order(number)
  for _, owner in ipairs(call('HMGET', key('order', number), 'chat', 'phone')) do
    if owner then call('ZREM', key(KEY_ORDERS_OF, owner), number) end
  end
  call('HDEL', key('order', number), 'chat')
end

-- Takes the chat, phone, address and notes out of an order. Its items, totals and status stay.
local function anonymise_order(number)
  local order = key('order', number)
  unlink_order(number)
  call('HSET', order, 'order', call('HGET', order, 'anonymous:order'), 'anonymised', 1)
  call('HINCRBY', order, 'revision', 1)
  call('HDEL', order, 'phone', 'erase_when_done')
  call('ZREM', key(KEY_ORDERS, 'expiring'), number)
  schedule_rewrite()
end

-- A field of `changes:by:<customer>` starts with the number of an order that holds their words.
local function changed_number(field) return string.match(field, '%S+') end

-- Whether the book has an order that the customer placed or changed.
local function is_in_orders(customer)
  return call('EXISTS', key(KEY_ORDERS_OF, customer), key(KEY_CHANGES_BY, customer)) > 0
end

-- `lapsed` lists the customers whose conversation has expired while they are still in orders, each with their
-- alias or ''. Their alias is kept meanwhile, since a platform may name nothing else when they withdraw.
local function add_lapsed(customer, alias)
  call(alias and 'HSET' or 'HSETNX', key('lapsed'), customer, alias or '')
end

local function drop_lapsed(customer)
  local alias, c = call('HGET', key('lapsed'), customer), load(customer)
  if alias and not (c and c.alias == alias) then call('HDEL', key(KEY_ALIASES), alias) end
  call('HDEL', key('lapsed'), customer)
end

-- Takes a conversation out of every key. The audit index and the lists by day keep only its serial
-- number, which now leads nowhere.
local function remove(c)
  call('UNLINK', key(KEY_STATE, c.customer), key(KEY_LOG, c.customer), key(KEY_IDS, c.no))
  call('ZREM', key(KEY_DUE), c.customer)
  call('ZREM', key('parked'), c.customer)
  for _, index in ipairs({ key(KEY_FLAGGED), key('paused'), key('blocked'), key('recent', channel_of(c.customer)) }) do
    call('ZREM', index, c.no)
  end
  drop_terms(c)
  drop_files(c)
  call('HDEL', key('owners'), c.no)
  if is_in_orders(c.customer) then
    add_lapsed(c.customer, c.alias)
  elseif c.alias then
    call('HDEL', key(KEY_ALIASES), c.alias)
  end
end
