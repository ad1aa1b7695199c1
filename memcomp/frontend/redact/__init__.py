"""Replaces secrets, and contact details if asked, in messages and their tool calls."""

from memcomp.frontend.redact.messages import redact_contacts, redact_secrets
from memcomp.frontend.redact.texts import REDACTED

__all__ = ["REDACTED", "redact_contacts", "redact_secrets"]
