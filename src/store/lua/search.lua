-- One bounded batch of the conversations that have a search term for each of `args.words`.
-- A name has a term from each of its words on ("thi_ha", "ha"), so only a term's first word is compared.
local BATCH, MAX_TERMS_READ = 250, 1000
local before = tonumber(args.before) or math.huge

local function matches(term, word)
  return word.extent == 'prefix' or string.match(term, '^[^_ ]+') == word.text
end

local function has_word(no, word)
  local found = call('HSCAN', key(KEY_TERMS, no), 0, 'MATCH', word.text .. '*', 'COUNT', MAX_TERMS_READ)[2]
  for at = 1, #found, 2 do
    if matches(found[at], word) then return true end
  end
end

local function has_words(no, except)
  for _, word in ipairs(args.words) do
    if word ~= except and not has_word(no, word) then return false end
  end
  return true
end

-- An entry of the index is "<term> <no>". These sort just after any character, after "_", and after the space.
local RANGE_ENDS = { prefix = '\255', word = '`', term = '!' }

local function entries_of(word) return '[' .. word.text, '(' .. word.text .. RANGE_ENDS[word.extent] end

local function rarest_word()
  local rarest, fewest = nil, math.huge
  for index, word in ipairs(args.words) do
    local count = call('ZLEXCOUNT', key(KEY_TERMS), entries_of(word))
    if count < fewest then rarest, fewest = index, count end
  end
  return rarest
end

-- A conversation in which nobody has written is in no list. Its number puts it last.
local function score_of(no)
  for _, channel in ipairs(args.channels) do
    local score = call('ZSCORE', key('recent', channel), no)
    if score then return tonumber(score) end
  end
  return tonumber(no)
end

local function hit(no, score) return { no = tonumber(no), score = string.format('%d', score) } end

local read = {}

function read.index()
  local rarest = args.from.rarest or rarest_word()
  local word, hits = args.words[rarest], {}
  local first, last = entries_of(word)
  if args.from.after then first = '(' .. args.from.after end
  local entries = call('ZRANGE', key(KEY_TERMS), first, last, 'BYLEX', 'LIMIT', 0, BATCH)
  for _, entry in ipairs(entries) do
    local no = string.match(entry, ' (%d+)$')
    local score = matches(entry, word) and has_words(no, word) and score_of(no)
    if score and score < before then hits[#hits + 1] = hit(no, score) end
  end
  return { hits = hits, next = entries[BATCH] and { source = 'index', rarest = rarest, after = entries[BATCH] } }
end

function read.recent()
  -- Below `horizon` some channel has conversations that were not looked at.
  local hits, horizon = {}, 0
  for _, channel in ipairs(args.channels) do
    local newest = call('ZRANGE', key('recent', channel), args.before and '(' .. args.before or '+inf', horizon,
      'BYSCORE', 'REV', 'LIMIT', 0, BATCH, 'WITHSCORES')
    for at = 1, #newest, 2 do
      if has_words(newest[at]) then hits[#hits + 1] = hit(newest[at], newest[at + 1]) end
    end
    horizon = newest[2 * BATCH] or horizon
  end
  return { hits = filter(hits, function(found) return tonumber(found.score) >= tonumber(horizon) end) }
end

return reply(read[args.from.source]())
