---
submission_1:
  :submitters:
  - :name: Zoë King
    :sid: '007'
    :email: zoe@uni.example
  - :name: Bo Li
    :sid: 8
    :email: bo@uni.example
  :created_at: 2027-01-05 09:00:00.000000000 Z
  :results:
    output: 'done

'
submission_2:
  :submitters:
  - :name: Bo Li
    :sid:
    :email: li@uni.example
submission_3:
  :submitters:
  - :name: Lost Work
