-- Every script has this after base.lua. While a backup runs, a script keeps what it is about to overwrite, so that the
-- backup can read in small steps and still get the store as it was when it began. The hash `backup` holds:
--   id                        the token of the backup that runs; the hash lapses unless that backup renews it
--   audit_end                 the audit stream's last id when it began
--   outline <key>             what `outline_of` gave before the key's first change, and a list's `replaced` items
--   values <key>              all of a string or list, as JSON; a list that has only grown needs none
--   member <key> <member>     one member of a hash or zset, as a line's data, or '' if it was not there
-- A stream only grows meanwhile, since expiry waits for the backup.

-- A key's kind, its expiry and where it ends.
local function outline_of(name)
  local kind, expires_at = redis.call('TYPE', name).ok, redis.call('PEXPIRETIME', name)
  return {
    kind = kind, expires_at = expires_at > 0 and expires_at or nil,
    length = kind == 'list' and redis.call('LLEN', name) or nil,
    last_id = kind == 'stream' and (redis.call('XREVRANGE', name, '+', '-', 'COUNT', 1)[1] or { '0' })[1] or nil,
  }
end

-- A list's items from index `start` to before `stop`, as they were when the backup began.
local function earlier_items(name, outline, start, stop)
  local items = redis.call('LRANGE', name, start, stop - 1)
  for index, item in pairs(outline.replaced or {}) do
    if items[index - start + 1] then items[index - start + 1] = item end
  end
  return items
end

if call('EXISTS', key(KEY_BACKUP)) == 1 then
  local raw, KEPT = redis.call, key(KEY_BACKUP)

  local function keep_outline(name)
    local kept = raw('HGET', KEPT, 'outline ' .. name)
    if kept then return decode(kept) end
    local outline = outline_of(name)
    raw('HSET', KEPT, 'outline ' .. name, encode(outline))
    return outline
  end

  local function keep_members(name, members, step)
    local outline = keep_outline(name)
    if outline.kind == 'none' or outline.is_all_kept then return end
    for at = 1, #members, step do
      local member = tostring(members[at])
      local value = raw(outline.kind == 'hash' and 'HGET' or 'ZSCORE', name, member)
      raw('HSETNX', KEPT, 'member ' .. name .. ' ' .. member, value and encode({
        key = string.sub(name, #KEYS[1] + 1), kind = outline.kind, expires_at = outline.expires_at,
        values = { member, value },
      }) or '')
    end
  end

  -- `index` counts from the list's start.
  local function keep_item(name, index)
    local outline = keep_outline(name)
    local replaced = outline.replaced or {}
    if outline.is_all_kept or index >= (outline.length or 0) or replaced[tostring(index)] then return end
    outline.replaced, replaced[tostring(index)] = replaced, raw('LINDEX', name, index)
    raw('HSET', KEPT, 'outline ' .. name, encode(outline))
  end

  local function keep_all(name)
    local outline = keep_outline(name)
    if outline.kind == 'none' or outline.is_all_kept then return end
    if outline.kind == 'hash' then
      keep_members(name, raw('HKEYS', name), 1)
    elseif outline.kind == 'zset' then
      keep_members(name, raw('ZRANGE', name, 0, -1), 1)
    else
      local values = outline.length and earlier_items(name, outline, 0, outline.length) or { raw('GET', name) or nil }
      if values[1] then raw('HSET', KEPT, 'values ' .. name, encode(values)) end
    end
    outline.is_all_kept = true
    raw('HSET', KEPT, 'outline ' .. name, encode(outline))
  end

  -- What to keep before each command. One that is not listed is taken to change all of its first key.
  local before = {}
  local function on(commands, keep)
    for command in string.gmatch(commands, '%u+') do before[command] = keep end
  end
  on([[EXISTS GET HEXISTS HGET HGETALL HKEYS HLEN HMGET HSCAN HVALS LINDEX LLEN LRANGE PEXPIRETIME PTTL STRLEN TYPE
    XLEN XRANGE XREVRANGE ZCARD ZCOUNT ZDIFF ZINTER ZLEXCOUNT ZRANGE ZSCORE ZUNION]], function() end)
  on('EXPIRE PERSIST PEXPIRE RPUSH XADD', keep_outline)
  on('LSET', keep_item)
  on('HINCRBY HSET HSETNX', function(name, ...) keep_members(name, { ... }, 2) end)
  -- ZADD's scores and options pass for members that were not there, which does no harm.
  on('HDEL ZADD ZREM', function(name, ...) keep_members(name, { ... }, 1) end)
  on('DEL RENAME UNLINK', function(...)
    for _, name in ipairs({ ... }) do keep_all(name) end
  end)

  call = function(command, ...) -- luacheck: ignore 311 (the backup's own script does not use it)
    local keep = before[command] or keep_all
    keep(...)
    return raw(command, ...)
  end
end
