package prose

// Word lists, as constants so that they cost nothing at start-up. They are
// spelled as wordsOf spells a sentence.
const (
	functionWords = "the|a|an|and|or|but|if|of|to|in|on|at|for|with|from|by|as|is|are|was|were|be|been|it|its|this|that|these|those|" +
		"i|im|id|ill|ive|me|my|we|us|our|you|your|youre|they|them|their|there|here|do|does|did|dont|not|no|have|has|had|can|could|" +
		"should|would|will|must|so|then|than|also|too|just|now|all|any|each|every|some|what|why|how|when|where|which|who|lets|let|" +
		"please|about|into|out|up|only|before|after|always|never|again|more|one|like|want|need|think|use|yes|ok|well|way|exactly|user"

	// assent fills a nudge, and may precede anything else.
	assent = "ok|okay|k|yes|y|yep|yeah|yup|sure|fine|good|great|nice|cool|sweet|perfect|excellent|awesome|right|alright|correct|agreed|agree|" +
		"lgtm|lg|sg|sgtm|looks|sounds|thanks|thx|txs|ty|ah|oh|hmm|well|so|and|then|now|next|also|please|pls|first|sorry|actually|maybe|finally|but"
	nudging = assent + "|go|ahead|on|continue|proceed|resume|carry|keep|going|do|it|that|this|thats|sounds|looks|look|done|approve|approved|" +
		"try|again|retry|lets|with|for|me|to|thank|you|i|am|im|all|the|no|nope|n|option|was|is|would|be|makes|sense|like|work|works|job|" +
		"where|left|off|from|merged|pushed|committed|stop|wait|hi|hello|thoughts|a|b|c|ja|weiter|bitte|danke|mach|oui|merci|vas-y|si|sí|sim|" +
		"vale|dale|sigue|continúa|gracias|да|давай|ок|спасибо|продолжай|네|응|좋아|계속|진행해|진행해줘|진행해주세요"
	wideNudges = "はい|続けて|続き|進めて|お願いします|実行して|ありがとう|继续|好的|可以|谢谢|是的"

	workVerbs = "add|fix|create|run|rerun|commit|push|pull|merge|rebase|update|implement|check|look|remove|delete|write|make|build|bump|" +
		"refactor|rename|move|change|replace|revert|undo|review|read|show|list|find|explain|investigate|test|try|start|finish|open|close|" +
		"reply|respond|address|handle|install|release|deploy|tag|stage|stash|give|tell|take|have|go|do|continue|proceed|work|pick|" +
		"put|set|clean|cleanup|rework|rewrite|split|drop|apply|verify|compare|summarize|summarise|draft|generate|convert|get|help|speed|port|debug"
	// mannerVerbs are those among them that say how to work as often as what to do.
	mannerVerbs = "write|put|run|commit|test|explain|show|tell|give|reply|respond|work|make|go|do|take|check|verify|review|tag|rebase|merge|push|split|set"

	asking = "what|whats|why|how|where|which|who|is|isnt|are|arent|does|doesnt|did|didnt|was|were|should|shall|would|wouldnt|could|can|" +
		"related question|quick question|do you|do we|do i|have you|have we|question|q|any idea|any reason|i wonder|im wondering"

	// general wording speaks of every occasion, or of how the two work together.
	general = "from now on|from here on|going forward|every time|each time|whenever|at a time|at all times|step by step|one by one|" +
		"before each|before every|after each|after every|for every|every commit|each commit|before you|remind me|you tend|you keep|" +
		"i prefer|id prefer|we prefer|id rather|as a rule|ask me|ask first|ask before|check with me|without asking|my approval|my permission|" +
		"you have approval|you have permission|you may|until i|unless i|i told you|i already told|i did not say|i didnt say|i did not ask|" +
		"i didnt ask|rest of this session|rest of the session|off limits|change of plan|new rule|our convention|under no circumstances|next time"
	generalOpeners = "always|never|remember|prefer|important"
	generalModals  = "you always|you never|we always|we never|should always|should never|must always|must never|to always|to never|can always|dont ever|not ever"

	// restricting wording narrows how the work may be done.
	restrictingOpeners = "dont|do not|do-not|avoid|keep|leave|use|only|stick|ensure|make sure|be careful|follow|no more|no need|no longer"
	restricting        = "instead of|rather than|forbidden|prohibited|myself|where possible|what i want is|in this repo|in this project|in this codebase|how i work|in mind|must|mustnt|has to|have to stay|should not|shouldnt|you should|you cant|you cannot|not allowed|" +
		"we dont want|i dont want|we dont use|we use|i use|im using|should be used|should also be|needs to stay|" +
		"is fine now|are fine now|allowed now|anymore|any more|intentional|on purpose"

	// leaning wording states a wish, which may or may not outlast the turn.
	leaning = "should|id like|i want|i suggest|we want|needs to|only|without|always|never|every|each|everywhere|by default|style|convention|" +
		"i will|ill|instead|not"
	correcting = "no|nope|wait|stop|wrong|thats not|thats wrong|not quite|not yet|a nit|nit|note"

	// pointing wording ties a sentence to one occasion.
	pointing = "and then|this|that|these|those|it|them|now|next|again|above|option|today|lets"
	// narrating wording reports, guesses or thinks aloud.
	narrating = "was|were|did|didnt|got|ive|already|still|i just|we just|seems|looks|maybe|perhaps|i think|i guess|i wonder|im thinking|i am thinking|talking about|i mean|i meant|then stop|" +
		"hmm|sorry|we will|will need|there is|there are|theres|doesnt|isnt|arent|fails|failed|failing|error|missing|broken"
	// programs start a command that was typed as a message.
	programs = "git|gh|ls|cd|cat|pwd"

	// The same signs in other languages. Stems are matched inside words.
	foreignGeneral = "immer|niemals|nie|ab jetzt|ab sofort|siempre|nunca|jamás|a partir de ahora|sempre|toujours|jamais|désormais|altijd|nooit|" +
		"zawsze|nigdy|всегда|никогда|завжди|ніколи|alltid|aldrig|selalu|luôn"
	foreignGeneralStems = "必ず|常に|毎回|今後|絶対|これからは|总是|始终|永远|每次|以后|一律|务必|항상|절대|반드시|앞으로|매번"
	foreignRestricting  = "nur|nicht|kein|keine|keinen|statt|muss|müssen|solo|sólo|sin|debe|deben|não|apenas|sem|pas|sans|uniquement|seulement|doit|" +
		"non|senza|niet|geen|alleen|tylko|не|только|без|должен|должны|вместо|jangan|đừng"
	foreignRestrictingStems = "ないで|禁止|だけ|のみ|ではなく|こと。|不要|不能|不得|必须|只能|只用|别|지 마|지마|말고|금지|대신"
	foreignAskingStems      = "ですか|ますか|でしょうか|吗|까요|나요"
)
