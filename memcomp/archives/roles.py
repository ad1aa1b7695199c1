"""The names that logs give to the four roles, without case or punctuation."""

from memcomp.conversation import Role

_NAMES: dict[Role, str] = {
    "user": """user human customer client visitor enduser person prompter guest caller contact
        member patient student me you usr question prompt inbound incoming in humanmessage
        humanmessagechunk usermessage 用户 用戶 ユーザー 사용자 usuario usuário utilisateur benutzer
        nutzer kunde cliente пользователь""",
    "assistant": """assistant ai bot chatbot agent gpt chatgpt bing bard model claude gemini
        copilot llm support supportagent operator rep representative admin staff advisor tutor
        answer supervisor response completion outbound outgoing out virtualagent
        virtualassistant aiassistant aimessage aimessagechunk assistantmessage botmessage
        functioncall toolcall 助手 客服 アシスタント asistente assistente assistent ассистент""",
    "tool": """tool function observation ipython environment toolresult toolresponse tooloutput
        functionresponse functionresult toolmessage toolmessagechunk functionmessage
        functionmessagechunk""",
    "system": "system developer sys systemmessage systemmessagechunk systemprompt 系统 sistema",
}

ROLES: dict[str, Role] = {name: role for role, names in _NAMES.items() for name in names.split()}
# A turn under one of these labels is the arguments of a call, not something said.
CALL_LABELS = frozenset(("functioncall", "toolcall"))
