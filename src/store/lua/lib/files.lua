-- Files that go with messages, in two pools: the photos that staff have sent, which the platforms fetch, and copies of
-- what customers have sent, which only staff may see. The keys of the first are:
--   photo:<id>       the file, in base64
--   photos           '<conversation number> <id>', by when it was stored
--   photos:of:<no>   id -> the seq of the message that it went with
-- Redis holds them in memory, so a pool's oldest make way once it has `max_files` or `max_bytes`.
local STAFF_PHOTOS = { file = KEY_PHOTO, index = KEY_PHOTOS, max_files = 1000, max_bytes = 64 * 1024 * 1024 }
local COPIES = { file = KEY_COPY, index = KEY_COPIES, max_files = 2000, max_bytes = 128 * 1024 * 1024 }

local function drop_file(pool, no, id)
  call('DEL', key(pool.file, id))
  call('ZREM', key(pool.index), no .. ' ' .. id)
  call('HDEL', key(pool.index, 'of:' .. no), id)
end

-- Drops a conversation's files: those of the messages whose seq `is_gone`, or else all.
local function drop_files(c, is_gone)
  for _, pool in ipairs({ STAFF_PHOTOS, COPIES }) do
    local files = call('HGETALL', key(pool.index, 'of:' .. c.no))
    for at = 1, #files, 2 do
      if not is_gone or is_gone(tonumber(files[at + 1])) then drop_file(pool, c.no, files[at]) end
    end
  end
end

local function add_file(pool, c, seq, file)
  local bytes = #file.base64
  for newer, member in ipairs(call('ZRANGE', key(pool.index), 0, -1, 'REV')) do
    local no, id = string.match(member, '(%d+) (.+)')
    bytes = bytes + call('STRLEN', key(pool.file, id))
    if newer >= pool.max_files or bytes > pool.max_bytes then drop_file(pool, no, id) end
  end
  call('SET', key(pool.file, file.id), file.base64)
  call('ZADD', key(pool.index), stamp(), c.no .. ' ' .. file.id)
  call('HSET', key(pool.index, 'of:' .. c.no), file.id, seq)
end
