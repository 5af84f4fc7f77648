from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("ranking", Message("Ranking"), "rows", lambda study, t: iter(()))
