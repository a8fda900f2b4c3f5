<?php

class Box {}

$box = new Box();
$box->left = source();
$box->right = 'fixed';
sink($box->left); // flow
sink($box->right); // safe
